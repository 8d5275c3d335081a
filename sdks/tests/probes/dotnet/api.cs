// Prints a line for each public type and member of the package.
using System.Reflection;

const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
foreach (Type type in typeof(Hookonce.Hook).Assembly.GetExportedTypes())
{
    Console.WriteLine($"{(type.IsSealed ? "sealed " : "")}{type.Name} : {type.BaseType?.Name}");
    foreach (MemberInfo member in type.GetMembers(Own).Where(member => member is not MethodInfo { IsSpecialName: true }))
    {
        string details = member switch
        {
            MethodBase method => string.Join(", ", method.GetParameters().Select(each => each.Name + (each.IsOptional ? $" = {each.DefaultValue ?? "null"}" : ""))),
            PropertyInfo property => (new NullabilityInfoContext().Create(property).ReadState == NullabilityState.Nullable ? "nullable " : "") + (property.CanWrite ? "init" : ""),
            FieldInfo { IsLiteral: true } constant => $"= {constant.GetRawConstantValue()}",
            _ => "",
        };
        Console.WriteLine($"{type.Name}: {member} {details}".TrimEnd());
    }
}
